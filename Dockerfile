FROM golang:1.26 AS build
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o /keel ./cmd/keel

# The agent's commands need a shell and the usual programs.
FROM debian:stable-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates curl git && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home --uid 1000 keel
COPY --from=build /keel /usr/local/bin/keel
USER keel
WORKDIR /home/keel
VOLUME /home/keel
EXPOSE 7420
HEALTHCHECK CMD ["curl", "--fail", "--silent", "http://127.0.0.1:7420/healthz"]
ENTRYPOINT ["keel"]
CMD ["serve", "--listen", "0.0.0.0:7420"]
