# There are no default secrets. Make them once, then start:
#
#   printf 'POSTGRES_PASSWORD=%s\nSKILLVET_ADMIN_TOKEN=%s\n' $(openssl rand -hex 24) $(openssl rand -hex 24) > .env
#   docker compose up --build
#
# Any other SKILLVET_* setting in .env reaches both the server and the workers.
name: skillvet

x-skillvet: &skillvet
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 90s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://skillvet:${POSTGRES_PASSWORD:?set it in .env}@postgres/skillvet?sslmode=disable
    SKILLVET_ADMIN_TOKEN: ${SKILLVET_ADMIN_TOKEN:?set it in .env}
    SKILLVET_PUBLIC_URL: ${SKILLVET_PUBLIC_URL:-http://localhost:8080}
  depends_on:
    postgres:
      condition: service_healthy

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: skillvet
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image's set-up server listens on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, skillvet]
      interval: 2s
      retries: 30

  server:
    <<: *skillvet
    command: [serve, --no-workers]
    ports:
      - 127.0.0.1:8080:8080
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8080/readyz"]
      interval: 10s

  worker:
    <<: *skillvet
    command: [worker, "--metrics-listen=0.0.0.0:9090"]
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:9090/readyz"]
      interval: 10s

volumes:
  postgres:
