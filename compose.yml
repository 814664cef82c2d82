# The scaled form: a server that only stores webhooks, workers that review them, and Valkey between.
# Put the app's credentials in .env, then: docker compose up --detach --scale worker=4

x-wheelwatch: &wheelwatch
  build: .
  env_file: .env
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  # Runs get 20 s to finish after SIGTERM.
  stop_grace_period: 30s
  # The files that .env names are mounted, where it names any. User 1000 must be able to read them.
  volumes:
    - cache:/data
    - type: bind
      source: ${PRIVATE_KEY_PATH:-/dev/null}
      target: /run/wheelwatch/private-key.pem
      read_only: true
    - type: bind
      source: ${WHEELWATCH_INDEXES:-/dev/null}
      target: /run/wheelwatch/indexes.yml
      read_only: true
  depends_on:
    queue: { condition: service_healthy }

# These win over .env, which may have been written for a run outside a container.
x-environment: &environment
  HOST: 0.0.0.0
  PORT: "3000"
  WHEELWATCH_DATA_DIR: /data
  WHEELWATCH_QUEUE_URL: redis://queue:6379
  PRIVATE_KEY_PATH: ${PRIVATE_KEY_PATH:+/run/wheelwatch/private-key.pem}
  WHEELWATCH_INDEXES: ${WHEELWATCH_INDEXES:+/run/wheelwatch/indexes.yml}

services:
  server:
    <<: *wheelwatch
    environment:
      <<: *environment
      WHEELWATCH_CONCURRENCY: "0"
    # For a reverse proxy on this host, which adds TLS.
    ports: ["127.0.0.1:3000:3000"]

  worker:
    <<: *wheelwatch
    command: worker
    environment:
      <<: *environment
      WHEELWATCH_WORKER_PORT: "3000"
    deploy: { replicas: 2 }

  queue:
    image: valkey/valkey:8
    # A webhook is acknowledged once Valkey has its job, so Valkey must have it on disk and never evict it.
    command: valkey-server --appendonly yes --appendfsync always --maxmemory-policy noeviction
    restart: unless-stopped
    volumes: [queue:/data]
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 5s

volumes:
  cache:
  queue:
