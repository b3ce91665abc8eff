# The bundles are plain JavaScript, so one build on the builder's own platform serves every architecture.
FROM --platform=$BUILDPLATFORM node:26-slim AS build
WORKDIR /src
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN node bin/lull.js build

FROM gcr.io/distroless/nodejs26-debian13:nonroot
COPY --from=build /src/dist /app
WORKDIR /app
# A number, because the kubelet cannot check runAsNonRoot against a name.
USER 65532:65532
# The entry point is node. Each manifest names its bundle in args.
