FROM gcr.io/distroless/nodejs26-debian13:nonroot AS runtime

FROM node:26-slim AS build
# A bundle holds V8's compiled code, which only the very Node that made it will use.
COPY --from=runtime /nodejs/bin/node /usr/local/bin/node
WORKDIR /src
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN node bin/lull.js build

FROM runtime
COPY --from=build /src/dist /app
WORKDIR /app
# A number, because the kubelet cannot check runAsNonRoot against a name.
USER 65532:65532
# The entry point is node. Each manifest names its bundle in args.
