package main

import (
	"context"

	"k8s.io/apimachinery/pkg/api/equality"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const intentNameIndex = "spec.intents.name"

var specOrLabelsChanged = predicate.Or[client.Object](
	predicate.GenerationChangedPredicate{},
	predicate.LabelChangedPredicate{},
)

// policyDrifted lets deletions and edits through, but not the echoes of creating a policy and giving it a status.
var policyDrifted = predicate.Funcs{
	CreateFunc: func(event.CreateEvent) bool { return false },
	UpdateFunc: func(e event.UpdateEvent) bool {
		return specOrLabelsChanged.Update(e) ||
			e.ObjectNew.(*NimbusPolicy).Status.Status != statusCreated ||
			!equality.Semantic.DeepEqual(e.ObjectOld.GetOwnerReferences(), e.ObjectNew.GetOwnerReferences())
	},
}

func (r *bindingReconciler) setupWithManager(ctx context.Context, manager ctrl.Manager, workers int) error {
	if err := manager.GetFieldIndexer().IndexField(ctx, &SecurityIntentBinding{}, intentNameIndex, intentNames); err != nil {
		return err
	}
	// The manager syncs indexed kinds before it starts controllers. Asking now loads all three kinds at once.
	for _, kind := range []client.Object{&SecurityIntent{}, &NimbusPolicy{}} {
		if _, err := manager.GetCache().GetInformer(ctx, kind); err != nil {
			return err
		}
	}
	// The default priority queue puts changes ahead of the objects listed at start-up.
	return ctrl.NewControllerManagedBy(manager).
		For(&SecurityIntentBinding{}, builder.WithPredicates(specOrLabelsChanged)).
		Owns(&NimbusPolicy{}, builder.WithPredicates(policyDrifted)).
		Watches(&SecurityIntent{}, handler.EnqueueRequestsFromMapFunc(r.bindingsNaming),
			builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		WithOptions(controller.Options{MaxConcurrentReconciles: workers}).
		Complete(reconcile.AsReconciler(r.Client, r))
}

func intentNames(binding client.Object) []string {
	var names []string
	for _, intent := range binding.(*SecurityIntentBinding).Spec.Intents {
		names = append(names, intent.Name)
	}
	return names
}

func (r *bindingReconciler) bindingsNaming(ctx context.Context, intent client.Object) []reconcile.Request {
	var bindings SecurityIntentBindingList
	// Only names are read, so there is no need to copy the bindings or to wait for status writes in flight.
	err := r.List(ctx, &bindings, client.MatchingFields{intentNameIndex: intent.GetName()},
		client.UnsafeDisableDeepCopy, client.DisableReadYourWritesConsistency)
	if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Listing the bindings of an intent", "intent", intent.GetName())
		return nil
	}
	requests := make([]reconcile.Request, len(bindings.Items))
	for i := range bindings.Items {
		requests[i].NamespacedName = client.ObjectKeyFromObject(&bindings.Items[i])
	}
	return requests
}
