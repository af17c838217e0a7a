# Three nodes behind one address. docs/cluster.md says how to start them.
services:
  database:
    image: postgres:17
    environment:
      POSTGRES_USER: keel
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=keel]
      interval: 2s
    restart: unless-stopped

  # Writes the two settings that make a cluster, unless there is a config already.
  settings:
    build: .
    entrypoint: [sh, -c]
    command:
      - mkdir -p .keel && { test -e .keel/config.toml || printf 'public_url = "http://localhost:7420"\n\n[database]\nurl = "env:KEEL_DATABASE_URL"\n' > .keel/config.toml; }
    volumes: [shared:/home/keel]

  keel:
    build: .
    deploy: { replicas: 3 }
    environment:
      KEEL_DATABASE_URL: postgres://keel:${POSTGRES_PASSWORD:?}@database/keel
      KEEL_SECRET_KEY: ${KEEL_SECRET_KEY:?}
    volumes: [shared:/home/keel]
    depends_on:
      database: { condition: service_healthy }
      settings: { condition: service_completed_successfully }
    stop_grace_period: 40s
    restart: unless-stopped

  proxy:
    image: caddy:2
    ports: [127.0.0.1:7420:7420]
    configs: [{ source: proxy, target: /etc/caddy/Caddyfile }]
    depends_on: [keel]
    restart: unless-stopped

configs:
  proxy:
    content: |
      :7420 {
        reverse_proxy {
          dynamic a keel 7420 {
            refresh 2s
          }
          lb_try_duration 10s
        }
      }

volumes:
  database:
  shared:
