# Needs Docker Compose 2.20 or newer. Start or upgrade with `docker compose up -d --build`.
services:
  bot:
    build: .
    env_file: .env
    init: true
    restart: unless-stopped
    # The bot takes up to 25 seconds to finish the commands in hand.
    stop_grace_period: 30s
    volumes:
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy
        required: false

  # Only with `docker compose --profile postgres up`. See docs/hosting.md.
  postgres:
    profiles: [postgres]
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: swordbreaker
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, swordbreaker]
      interval: 5s

volumes:
  data:
  postgres:
