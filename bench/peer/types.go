package main

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func addToScheme(scheme *runtime.Scheme) {
	version := schema.GroupVersion{Group: "intent.security.nimbus.com", Version: "v1alpha1"}
	scheme.AddKnownTypes(version,
		&SecurityIntent{}, &SecurityIntentList{},
		&SecurityIntentBinding{}, &SecurityIntentBindingList{},
		&NimbusPolicy{}, &NimbusPolicyList{},
	)
	metav1.AddToGroupVersion(scheme, version)
}

// SecurityIntent names a security goal. The peer never writes one, so only the fields that it reads are here.
type SecurityIntent struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              IntentSpec `json:"spec"`
}

type IntentSpec struct {
	Intent Intent `json:"intent"`
}

type Intent struct {
	ID          string              `json:"id"`
	Description string              `json:"description,omitempty"`
	Action      string              `json:"action"`
	Params      map[string][]string `json:"params,omitempty"`
}

// SecurityIntentBinding binds intents to pods of its namespace.
type SecurityIntentBinding struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              BindingSpec   `json:"spec"`
	Status            BindingStatus `json:"status,omitzero"`
}

type BindingSpec struct {
	Intents  []IntentReference `json:"intents"`
	Selector BindingSelector   `json:"selector"`
	CEL      []string          `json:"cel,omitempty"`
}

type IntentReference struct {
	Name string `json:"name"`
}

type BindingSelector struct {
	WorkloadSelector LabelSelector `json:"workloadSelector,omitzero"`
}

type LabelSelector struct {
	MatchLabels map[string]string `json:"matchLabels,omitempty"`
}

type BindingStatus struct {
	Status               string             `json:"status"`
	NumberOfBoundIntents int32              `json:"numberOfBoundIntents"`
	BoundIntents         []string           `json:"boundIntents,omitempty"`
	NimbusPolicy         string             `json:"nimbusPolicy"`
	LastUpdated          metav1.Time        `json:"lastUpdated,omitzero"`
	ObservedGeneration   int64              `json:"observedGeneration,omitempty"`
	Conditions           []metav1.Condition `json:"conditions,omitempty"`
}

// NimbusPolicy joins a binding's selector with the rules of its intents.
type NimbusPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              PolicySpec   `json:"spec"`
	Status            PolicyStatus `json:"status,omitzero"`
}

type PolicySpec struct {
	Rules    []PolicyRule  `json:"rules"`
	Selector LabelSelector `json:"selector"`
}

type PolicyRule struct {
	ID          string `json:"id"`
	Type        string `json:"type,omitempty"`
	Description string `json:"description,omitempty"`
	Rule        Rule   `json:"rule"`
}

type Rule struct {
	Action string              `json:"action"`
	Params map[string][]string `json:"params,omitempty"`
}

type PolicyStatus struct {
	Status                  string      `json:"status"`
	LastUpdated             metav1.Time `json:"lastUpdated,omitzero"`
	NumberOfAdapterPolicies *int32      `json:"numberOfAdapterPolicies,omitempty"`
	AdapterPolicies         []string    `json:"adapterPolicies,omitempty"`
}

type SecurityIntentList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`
	Items           []SecurityIntent `json:"items"`
}

type SecurityIntentBindingList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`
	Items           []SecurityIntentBinding `json:"items"`
}

type NimbusPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`
	Items           []NimbusPolicy `json:"items"`
}
