# An override for docker-compose.yml, for workers on other machines. It moves the files to an S3
# server, and opens that, PostgreSQL and Redis on this machine's address in a private network.

x-uses-bucket: &uses-bucket
  environment:
    TEACHSET_STORAGE_URL: http://teachset:${STORAGE_PASSWORD:?Set it in .env}@storage:8333/teachset

services:
  web: *uses-bucket
  worker: *uses-bucket
  cpu-worker: *uses-bucket
  gpu-worker: *uses-bucket
  beat: *uses-bucket
  predictor: *uses-bucket

  migrate:
    <<: *uses-bucket
    depends_on:
      storage: {condition: service_healthy}

  postgres:
    ports: ["${PRIVATE_ADDRESS:?Set it in .env}:5432:5432"]

  redis:
    ports: ["${PRIVATE_ADDRESS:?Set it in .env}:6379:6379"]

  storage:
    image: chrislusf/seaweedfs:4.18
    # Only S3 asks for a password, so the other parts of SeaweedFS stay on loopback.
    command: >-
      server -dir=/data -ip=127.0.0.1 -ip.bind=127.0.0.1 -volume.max=0 -volume.preStopSeconds=0
      -master.volumePreallocate=false -master.volumeSizeLimitMB=1024 -master.telemetry=false
      -s3 -s3.ip.bind=0.0.0.0 -s3.port=8333 -s3.port.iceberg=0 -s3.iam=false
    environment:
      AWS_ACCESS_KEY_ID: teachset
      AWS_SECRET_ACCESS_KEY: ${STORAGE_PASSWORD:?Set it in .env}
    ports: ["${PRIVATE_ADDRESS:?Set it in .env}:8333:8333"]
    volumes: ["storage:/data"]
    restart: unless-stopped
    logging: {driver: local}
    stop_grace_period: 60s
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 5s
      retries: 24

volumes:
  storage:
