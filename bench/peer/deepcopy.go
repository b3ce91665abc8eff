package main

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
)

func (in *SecurityIntent) DeepCopy() *SecurityIntent {
	out := *in
	in.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	out.Spec.Intent.Params = cloneParams(in.Spec.Intent.Params)
	return &out
}

func (in *SecurityIntentBinding) DeepCopy() *SecurityIntentBinding {
	out := *in
	in.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	out.Spec.Intents = slices.Clone(in.Spec.Intents)
	out.Spec.CEL = slices.Clone(in.Spec.CEL)
	out.Spec.Selector.WorkloadSelector.MatchLabels = maps.Clone(in.Spec.Selector.WorkloadSelector.MatchLabels)
	out.Status = in.Status.clone()
	return &out
}

func (in BindingStatus) clone() BindingStatus {
	in.BoundIntents = slices.Clone(in.BoundIntents)
	in.Conditions = slices.Clone(in.Conditions)
	return in
}

func (in *NimbusPolicy) DeepCopy() *NimbusPolicy {
	out := *in
	in.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	out.Spec.Selector.MatchLabels = maps.Clone(in.Spec.Selector.MatchLabels)
	out.Spec.Rules = slices.Clone(in.Spec.Rules)
	for i, rule := range in.Spec.Rules {
		out.Spec.Rules[i].Rule.Params = cloneParams(rule.Rule.Params)
	}
	out.Status.AdapterPolicies = slices.Clone(in.Status.AdapterPolicies)
	if count := in.Status.NumberOfAdapterPolicies; count != nil {
		out.Status.NumberOfAdapterPolicies = new(*count)
	}
	return &out
}

func cloneParams(in map[string][]string) map[string][]string {
	out := maps.Clone(in)
	for name, values := range in {
		out[name] = slices.Clone(values)
	}
	return out
}

func cloneItems[T any](in []T, deepCopy func(*T) *T) []T {
	out := make([]T, len(in))
	for i := range in {
		out[i] = *deepCopy(&in[i])
	}
	return out
}

func (in *SecurityIntent) DeepCopyObject() runtime.Object { return in.DeepCopy() }

func (in *SecurityIntentList) DeepCopyObject() runtime.Object {
	return &SecurityIntentList{in.TypeMeta, *in.ListMeta.DeepCopy(), cloneItems(in.Items, (*SecurityIntent).DeepCopy)}
}

func (in *SecurityIntentBinding) DeepCopyObject() runtime.Object { return in.DeepCopy() }

func (in *SecurityIntentBindingList) DeepCopyObject() runtime.Object {
	return &SecurityIntentBindingList{in.TypeMeta, *in.ListMeta.DeepCopy(), cloneItems(in.Items, (*SecurityIntentBinding).DeepCopy)}
}

func (in *NimbusPolicy) DeepCopyObject() runtime.Object { return in.DeepCopy() }

func (in *NimbusPolicyList) DeepCopyObject() runtime.Object {
	return &NimbusPolicyList{in.TypeMeta, *in.ListMeta.DeepCopy(), cloneItems(in.Items, (*NimbusPolicy).DeepCopy)}
}
