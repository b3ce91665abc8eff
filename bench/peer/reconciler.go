package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	statusCreated  = "Created"
	statusInvalid  = "ValidationFail"
	reservedPrefix = "nimbus-ctlr-"
)

type bindingReconciler struct {
	client.Client
}

// Reconcile makes three writes for a new binding, one when an intent is edited, and none when nothing changed.
// Every read comes from the cache.
func (r *bindingReconciler) Reconcile(ctx context.Context, binding *SecurityIntentBinding) (ctrl.Result, error) {
	if !binding.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, nil
	}
	status := binding.Status.clone()
	if problem := validate(binding); problem != "" {
		status.Status = statusInvalid
		ready := metav1.Condition{Status: metav1.ConditionFalse, Reason: statusInvalid, Message: problem}
		return ctrl.Result{}, r.writeStatus(ctx, binding, status, ready)
	}

	rules, bound, err := r.readRules(ctx, binding)
	if err != nil {
		return ctrl.Result{}, err
	}
	if len(rules) == 0 {
		status.NimbusPolicy = ""
		err = r.deletePolicy(ctx, binding)
	} else {
		status.NimbusPolicy = binding.Name
		err = r.writePolicy(ctx, binding, rules)
	}
	if err != nil {
		return ctrl.Result{}, err
	}

	status.Status = statusCreated
	status.BoundIntents = bound
	status.NumberOfBoundIntents = int32(len(bound))
	ready := metav1.Condition{Status: metav1.ConditionTrue, Reason: "Ready"}
	return ctrl.Result{}, r.writeStatus(ctx, binding, status, ready)
}

func validate(binding *SecurityIntentBinding) string {
	switch {
	case strings.HasPrefix(binding.Name, reservedPrefix):
		return "names starting with " + reservedPrefix + " are reserved"
	case len(binding.Spec.CEL) > 0:
		return "the benchmark's peer does not support spec.cel"
	default:
		return ""
	}
}

// readRules returns a rule for each distinct intent that exists, and those intents' names.
func (r *bindingReconciler) readRules(ctx context.Context, binding *SecurityIntentBinding) ([]PolicyRule, []string, error) {
	var rules []PolicyRule
	var bound []string
	for _, reference := range binding.Spec.Intents {
		if slices.Contains(bound, reference.Name) {
			continue
		}
		var object SecurityIntent
		if err := r.Get(ctx, client.ObjectKey{Name: reference.Name}, &object); apierrors.IsNotFound(err) {
			continue
		} else if err != nil {
			return nil, nil, fmt.Errorf("reading intent %s: %w", reference.Name, err)
		}
		intent := object.Spec.Intent
		rules = append(rules, PolicyRule{
			ID:          intent.ID,
			Description: intent.Description,
			Rule:        Rule{Action: intent.Action, Params: intent.Params},
		})
		bound = append(bound, reference.Name)
	}
	return rules, bound, nil
}

func (r *bindingReconciler) writePolicy(ctx context.Context, binding *SecurityIntentBinding, rules []PolicyRule) error {
	policy := &NimbusPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: binding.Namespace, Name: binding.Name}}
	_, err := ctrl.CreateOrUpdate(ctx, r.Client, policy, func() error {
		policy.Labels = binding.Labels
		policy.Spec = PolicySpec{Rules: rules, Selector: binding.Spec.Selector.WorkloadSelector}
		// Adapters look only at the first owner, so the binding replaces any others.
		policy.OwnerReferences = nil
		return ctrl.SetControllerReference(binding, policy, r.Scheme())
	})
	if err != nil {
		return fmt.Errorf("writing the policy: %w", err)
	}
	if policy.Status.Status == statusCreated {
		return nil
	}

	// The count belongs to adapters: the lock keeps a 0 from overwriting one that was set meanwhile.
	patch := client.MergeFromWithOptions(policy.DeepCopy(), client.MergeFromWithOptimisticLock{})
	policy.Status.Status = statusCreated
	policy.Status.LastUpdated = metav1.Now()
	if policy.Status.NumberOfAdapterPolicies == nil {
		policy.Status.NumberOfAdapterPolicies = new(int32(0))
	}
	if err := r.Status().Patch(ctx, policy, patch); err != nil {
		return fmt.Errorf("writing the policy's status: %w", err)
	}
	return nil
}

func (r *bindingReconciler) deletePolicy(ctx context.Context, binding *SecurityIntentBinding) error {
	var policy NimbusPolicy
	err := r.Get(ctx, client.ObjectKeyFromObject(binding), &policy)
	if err == nil && metav1.IsControlledBy(&policy, binding) {
		err = r.Delete(ctx, &policy, client.Preconditions{UID: &policy.UID})
	}
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("deleting the policy: %w", err)
	}
	return nil
}

func (r *bindingReconciler) writeStatus(
	ctx context.Context, binding *SecurityIntentBinding, status BindingStatus, ready metav1.Condition,
) error {
	ready.Type = "Ready"
	ready.ObservedGeneration = binding.Generation
	meta.SetStatusCondition(&status.Conditions, ready)
	status.ObservedGeneration = binding.Generation
	if equality.Semantic.DeepEqual(status, binding.Status) {
		return nil
	}
	status.LastUpdated = metav1.Now()
	binding.Status = status
	if err := r.Status().Update(ctx, binding); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("writing the binding's status: %w", err)
	}
	return nil
}
