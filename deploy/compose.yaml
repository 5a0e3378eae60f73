# pointbot and Ollama; with --profile gitea or --profile postgres, those too.
# Settings come from the .env beside this file. See docs/admin/deploy.md.
name: pointbot

services:
  pointbot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    env_file: .env
    environment:
      POINTBOT_ADDR: ":8080"
      OLLAMA_HOST: http://ollama:11434
    ports: ["${PUBLISH_ON:-127.0.0.1}:8080:8080"]
    volumes: [pointbot:/data]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 45s
    depends_on:
      ollama: { condition: service_healthy }
      postgres: { condition: service_healthy, required: false }

  ollama:
    image: &ollama ollama/ollama:0.24.0
    restart: unless-stopped
    environment:
      OLLAMA_NO_CLOUD: "1"
    volumes: [ollama:/root/.ollama]
    healthcheck:
      test: [CMD, ollama, list]
      interval: 10s

  # Downloads the model and ends. pointbot does not wait for it.
  pull-model:
    image: *ollama
    command: [pull, "${POINTBOT_MODEL:-qwen3:4b-instruct}"]
    environment:
      OLLAMA_HOST: http://ollama:11434
    depends_on:
      ollama: { condition: service_healthy }

  # The bot and browsers reach it at different addresses. So set both
  # GITEA_URL=http://gitea:3000 and GITEA_PUBLIC_URL=http://localhost:3000.
  gitea:
    profiles: [gitea]
    image: docker.gitea.com/gitea:1.25.5-rootless
    restart: unless-stopped
    environment:
      # Gitea sends no webhook to a private address that is not listed here.
      # Version 1.25 reads the first of these, and newer versions the second.
      GITEA__webhook__ALLOWED_HOST_LIST: &hosts external,pointbot
      GITEA__security__ALLOWED_HOST_LIST: *hosts
    ports: ["${PUBLISH_ON:-127.0.0.1}:3000:3000"]
    volumes: [gitea-data:/var/lib/gitea, gitea-config:/etc/gitea]

  postgres:
    profiles: [postgres]
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: pointbot
      # PostgreSQL refuses to start while this is empty.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes: [postgres:/var/lib/postgresql]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=pointbot]
      interval: 5s

volumes:
  pointbot:
  ollama:
  gitea-data:
  gitea-config:
  postgres:
