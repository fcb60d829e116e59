# All that a machine with a GPU runs, for a site that uses docker-compose.remote.yml.
name: teachset-worker

services:
  remote-worker:
    build: .
    command: teachset worker --queues=gpu
    environment:
      DATABASE_URL: postgres://teachset:${POSTGRES_PASSWORD:?Set it in .env}@${PRIVATE_ADDRESS:?Set it in .env}:5432/teachset
      REDIS_URL: redis://:${REDIS_PASSWORD:?Set it in .env}@${PRIVATE_ADDRESS}:6379/0
      TEACHSET_STORAGE_URL: http://teachset:${STORAGE_PASSWORD:?Set it in .env}@${PRIVATE_ADDRESS}:8333/teachset
      TEACHSET_CURRENCY:
      TEACHSET_LOG_FORMAT: ${TEACHSET_LOG_FORMAT:-json}
      TEACHSET_LOG_LEVEL: ${TEACHSET_LOG_LEVEL:-info}
    volumes: ["cache:/data"]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    logging: {driver: local}
    stop_grace_period: 30s
    healthcheck:
      test: [CMD, teachset, worker, --queues=gpu, --check]
      interval: 60s
      timeout: 20s
      start_period: 60s

volumes:
  cache:
