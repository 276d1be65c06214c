# docker build -t trashgym .
# docker run --rm trashgym worker --nats nats://HOST:4222
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# Trials and the embedded server need a /tmp.
RUN CGO_ENABLED=0 go build -trimpath -o /image/trashgym ./cmd/trashgym && mkdir -m 1777 /image/tmp

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /image/ /
USER 65532:65532
WORKDIR /tmp
ENTRYPOINT ["/trashgym"]
CMD ["worker"]
