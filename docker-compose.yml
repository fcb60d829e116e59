# A whole site on one machine. docs/operations.md says what to put in .env.
name: teachset

x-environment: &environment
  DATABASE_URL: postgres://teachset:${POSTGRES_PASSWORD:?Set it in .env}@postgres:5432/teachset
  REDIS_URL: redis://:${REDIS_PASSWORD:?Set it in .env}@redis:6379/0
  TEACHSET_URL: ${TEACHSET_URL:?Set it in .env}
  TEACHSET_SECRET_KEY: ${TEACHSET_SECRET_KEY:?Set it in .env}
  TEACHSET_PREDICTOR_URL: http://predictor:8001
  # A proxy on this machine arrives from the gateway of Docker's network.
  TEACHSET_PROXIES: ${TEACHSET_PROXIES:-10.0.0.0/8,172.16.0.0/12,192.168.0.0/16}
  TEACHSET_LOG_FORMAT: ${TEACHSET_LOG_FORMAT:-json}
  TEACHSET_LOG_LEVEL: ${TEACHSET_LOG_LEVEL:-info}
  # These are passed on if .env has them.
  TEACHSET_ANONYMOUS_RATE_LIMIT:
  TEACHSET_CURRENCY:
  TEACHSET_MAIL_FROM:
  TEACHSET_MAIL_URL:
  TEACHSET_METRICS_TOKEN:
  TEACHSET_MODELS_LOADED:
  TEACHSET_OPENID_CLIENT_ID:
  TEACHSET_OPENID_NAME:
  TEACHSET_OPENID_SECRET:
  TEACHSET_OPENID_URL:
  TEACHSET_PLAIN_HTTP:
  TEACHSET_PREDICTOR_SECRET:
  TEACHSET_PRIVATE_WEBHOOKS:
  TEACHSET_RATE_LIMIT:
  TEACHSET_STORAGE_URL:

x-service: &service
  restart: unless-stopped
  logging: {driver: local}  # it rotates

x-teachset: &teachset
  <<: *service
  build: .
  environment: *environment
  volumes: ["data:/data"]
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-check: &check
  interval: 60s
  timeout: 20s
  start_period: 60s

services:
  web:
    <<: *teachset
    command: teachset web --host=0.0.0.0 --port=8000 --processes=${TEACHSET_WEB_PROCESSES:-2}
    # Loopback only: Docker opens a port past the firewall, and TLS is the proxy's job.
    ports: ["127.0.0.1:${TEACHSET_PORT:-8000}:8000"]
    healthcheck:
      <<: *check
      test: [CMD, teachset, web, --host=0.0.0.0, --port=8000, --check]

  worker:
    <<: *teachset
    command: teachset worker --queues=default
    healthcheck:
      <<: *check
      test: [CMD, teachset, worker, --queues=default, --check]

  cpu-worker:
    <<: *teachset
    command: teachset worker --queues=cpu
    cpu_shares: 100  # of 1024 for the others: niceness counts only within a container
    healthcheck:
      <<: *check
      test: [CMD, teachset, worker, --queues=cpu, --check]

  gpu-worker:
    <<: *teachset
    profiles: [gpu]
    command: teachset worker --queues=gpu
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]
    healthcheck:
      <<: *check
      test: [CMD, teachset, worker, --queues=gpu, --check]

  beat:
    <<: *teachset
    command: teachset beat
    healthcheck:
      <<: *check
      test: [CMD, teachset, beat, --check]

  predictor:
    <<: *teachset
    command: teachset predictor --host=0.0.0.0 --port=8001
    healthcheck:
      <<: *check
      test: [CMD, teachset, predictor, --host=0.0.0.0, --port=8001, --check]

  migrate:
    <<: *teachset
    command: teachset migrate --verbosity=0
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  postgres:
    <<: *service
    image: postgres:17
    # Or a machine that vanishes inside a transaction would hold its locks for two hours.
    command: >-
      postgres -c tcp_keepalives_idle=20 -c tcp_keepalives_interval=5 -c tcp_keepalives_count=4
      -c tcp_user_timeout=40000
    environment:
      POSTGRES_USER: teachset
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
      POSTGRES_DB: teachset
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C.UTF-8 --data-checksums
    volumes: ["postgres:/var/lib/postgresql/data"]
    shm_size: 256mb
    stop_grace_period: 60s
    healthcheck:
      # Over TCP, on which the server that sets up a new volume does not listen.
      test: [CMD, pg_isready, --host=127.0.0.1, --port=5432, --username=teachset]
      interval: 5s
      retries: 24

  redis:
    <<: *service
    image: redis:7
    command: >-
      redis-server --bind 0.0.0.0 --requirepass ${REDIS_PASSWORD:?Set it in .env}
      --appendonly yes --maxmemory-policy noeviction
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set it in .env}
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD, redis-cli, -h, 127.0.0.1, -e, ping]
      interval: 5s

volumes:
  data:
  postgres:
  redis:
