// Command admit runs Knative's own admission code, the part of its webhooks that no CRD schema holds.
// It reads {features, objects} as JSON and prints one verdict for each object.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	eventing "knative.dev/eventing/pkg/apis/eventing/v1"
	policies "knative.dev/eventing/pkg/apis/eventing/v1alpha1"
	"knative.dev/eventing/pkg/apis/feature"
	sources "knative.dev/eventing/pkg/apis/sources/v1"
	"knative.dev/eventing/pkg/auth"
	"knative.dev/eventing/pkg/reconciler/broker/resources"
	"knative.dev/pkg/apis"
	serving "knative.dev/serving/pkg/apis/serving/v1"
)

type resource interface {
	apis.Defaultable
	apis.Validatable
}

var kinds = map[string]func() resource{
	"ApiServerSource": func() resource { return &sources.ApiServerSource{} },
	"Broker":          func() resource { return &eventing.Broker{} },
	"EventPolicy":     func() resource { return &policies.EventPolicy{} },
	"PingSource":      func() resource { return &sources.PingSource{} },
	"Service":         func() resource { return &serving.Service{} },
	"SinkBinding":     func() resource { return &sources.SinkBinding{} },
	"Trigger":         func() resource { return &eventing.Trigger{} },
}

type verdict struct {
	// Problems holds errors and warnings alike.
	Problems string `json:"problems"`
	// Identity is the ServiceAccount that Knative sends as, for this object, when OIDC is on.
	Identity string `json:"identity"`
	// Subscription is the name under which the filter looks for a Trigger's Subscription.
	Subscription string `json:"subscription,omitempty"`
}

func admit(ctx context.Context, raw json.RawMessage) verdict {
	var head metav1.PartialObjectMetadata
	must(json.Unmarshal(raw, &head))
	create, known := kinds[head.Kind]
	if !known {
		return verdict{Problems: "unknown kind " + head.Kind}
	}
	object := create()
	must(json.Unmarshal(raw, object))
	object.SetDefaults(ctx)
	result := verdict{
		Problems: object.Validate(ctx).Error(),
		Identity: auth.GetOIDCServiceAccountNameForResource(head.GroupVersionKind(), head.ObjectMeta),
	}
	if trigger, ok := object.(*eventing.Trigger); ok {
		result.Subscription = resources.SubscriptionName(feature.FromContext(ctx), trigger)
	}
	return result
}

func main() {
	var input struct {
		Features map[string]string
		Objects  []json.RawMessage
	}
	must(json.NewDecoder(os.Stdin).Decode(&input))
	flags, err := feature.NewFlagsConfigFromMap(input.Features)
	must(err)
	ctx := apis.WithinCreate(feature.ToContext(context.Background(), flags))
	verdicts := []verdict{}
	for _, raw := range input.Objects {
		verdicts = append(verdicts, admit(ctx, raw))
	}
	must(json.NewEncoder(os.Stdout).Encode(verdicts))
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
