// Command peer is the benchmark's reference: Nimbus's SecurityIntentBinding reconciler on controller-runtime.
package main

import (
	"flag"
	"fmt"
	"os"

	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

func main() {
	// controller-runtime registers --kubeconfig itself.
	workers := flag.Int("workers", 1, "Number of bindings reconciled at once.")
	flag.Parse()
	ctrl.SetLogger(zap.New())
	if err := run(*workers); err != nil {
		fmt.Fprintln(os.Stderr, "peer:", err)
		os.Exit(1)
	}
}

func run(workers int) error {
	if workers < 1 {
		return fmt.Errorf("--workers must be at least 1, not %d", workers)
	}
	config, err := ctrl.GetConfig()
	if err != nil {
		return fmt.Errorf("loading the kubeconfig: %w", err)
	}
	config.QPS = -1                  // No client-side throttle.
	config.DisableCompression = true // On loopback, gzip only costs CPU.

	scheme := runtime.NewScheme()
	addToScheme(scheme)
	// Leader election and the probe listener are off by default.
	manager, err := ctrl.NewManager(config, ctrl.Options{
		Scheme:  scheme,
		Metrics: metricsserver.Options{BindAddress: "0"},
		Cache:   cache.Options{DefaultTransform: cache.TransformStripManagedFields()},
		// A read waits until the cache holds this client's writes to that object, so none is made twice.
		Client: client.Options{Cache: &client.CacheOptions{EnableReadYourWritesConsistency: new(true)}},
	})
	if err != nil {
		return fmt.Errorf("creating the manager: %w", err)
	}

	ctx := ctrl.SetupSignalHandler()
	reconciler := &bindingReconciler{Client: manager.GetClient()}
	if err := reconciler.setupWithManager(ctx, manager, workers); err != nil {
		return fmt.Errorf("setting up the controller: %w", err)
	}
	return manager.Start(ctx)
}
