# Run `npm run build` first: each bundle in dist/ needs nothing but Node.
FROM gcr.io/distroless/nodejs26-debian13:nonroot
COPY dist /app
WORKDIR /app
USER 65532:65532
