# The parsers are C, so the binary needs cgo to build and libc to run.
FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go build -trimpath -o /skillvet ./cmd/skillvet
# The libraries' licences must go wherever the binary does.
RUN go list -deps -f '{{with .Module}}{{.Path}} {{.Dir}}{{end}}' ./cmd/skillvet | sort -u | while read -r module dir; do \
      mkdir -p "/licences/$module" && find "$dir" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) \
        -exec cp {} "/licences/$module" \; ; \
    done

FROM debian:bookworm-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates curl \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --system --uid 10001 --create-home --home-dir /var/lib/skillvet skillvet
COPY --from=build /skillvet /usr/local/bin/skillvet
COPY --from=build /licences /usr/share/doc/skillvet
COPY LICENSE NOTICE /usr/share/doc/skillvet/
USER skillvet
WORKDIR /var/lib/skillvet
# The image holds no PostgreSQL: serve and worker need DATABASE_URL.
ENV SKILLVET_LISTEN=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["skillvet"]
CMD ["serve"]
