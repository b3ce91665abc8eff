name: Nimbus on Knative

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  KNATIVE: knative-v1.22.0
  # Serving does not try to resolve tags of dev.local images in a registry.
  IMAGE: dev.local/lull:test

jobs:
  story:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: helm/kind-action@v1
        with:
          cluster_name: lull
          version: v0.30.0
          node_image: kindest/node:v1.34.0

      - name: Install Serving and Eventing
        run: |
          install() { kubectl apply -f "https://github.com/$1/releases/download/$KNATIVE/$2.yaml"; }
          available() { kubectl wait deployment --all -n "$1" --for=condition=Available --timeout=5m; }
          install knative/serving serving-crds
          install knative/eventing eventing-crds
          kubectl wait crd --all --for=condition=Established
          install knative/serving serving-core
          install knative/eventing eventing-core
          available knative-serving
          available knative-eventing
          install knative-extensions/net-kourier kourier
          install knative/eventing in-memory-channel
          install knative/eventing mt-channel-broker
          kubectl patch configmap config-network -n knative-serving --type merge \
            -p '{"data":{"ingress-class":"kourier.ingress.networking.knative.dev"}}'
          available knative-serving
          available knative-eventing
          available kourier-system

      - name: Build the image
        run: |
          docker build -t "$IMAGE" .
          kind load docker-image "$IMAGE" --name lull

      - name: Install Nimbus
        run: |
          mkdir overlay
          cat > overlay/kustomization.yaml <<EOF
          resources: [../deploy/knative/nimbus]
          images: [{ name: dev.local/lull, newName: "${IMAGE%:*}", newTag: "${IMAGE#*:}" }]
          EOF
          kubectl apply --server-side -k deploy/crds/nimbus
          kubectl apply -k overlay
          kubectl wait ksvc,broker,trigger,sinkbinding --all -n lull-nimbus --for=condition=Ready --timeout=5m
          kubectl rollout status deployment/relay -n lull-nimbus --timeout=5m

      - name: The story converges from zero, and the functions return to zero
        run: |
          at_zero() {
            for _ in $(seq 60); do
              [ -z "$(kubectl get pods -n lull-nimbus -l serving.knative.dev/service -o name)" ] && return
              sleep 5
            done
            return 1
          }
          at_zero
          kubectl apply -f examples/nimbus/story.yaml
          kubectl wait nimbuspolicy/web --for=create --timeout=3m
          at_zero

      - name: Uninstalling keeps the objects
        run: |
          kubectl delete -k overlay
          kubectl get nimbuspolicy/web

      - name: Show what went wrong
        if: failure()
        run: |
          kubectl get ksvc,broker,trigger,sinkbinding,pods,events -n lull-nimbus
          kubectl logs -n lull-nimbus -l app.kubernetes.io/part-of=lull-nimbus --all-containers --prefix --tail=200
