# From the repository's root: docker build -f deploy/Dockerfile -t pointbot .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION=dev
RUN GOOS=$TARGETOS GOARCH=$TARGETARCH make build VERSION="$VERSION" && mkdir /data

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /src/bin/pointbot /usr/local/bin/pointbot
COPY --from=build --chown=65532:65532 /data /data
USER 65532:65532
# The database is pointbot.db in the working folder.
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s CMD ["/usr/local/bin/pointbot", "healthcheck"]
ENTRYPOINT ["/usr/local/bin/pointbot"]
CMD ["serve"]
