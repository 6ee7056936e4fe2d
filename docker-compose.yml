services:
  bot:
    build: .
    image: escaramuca
    # Built when missing or with --build, and never fetched or rebuilt unasked.
    pull_policy: never
    restart: unless-stopped
    env_file:
      - path: .env
        required: false
    volumes:
      - data:/data
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    logging:
      driver: local
    depends_on:
      postgres:
        condition: service_healthy
        required: false

  postgres:
    profiles: [postgres]
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: escaramuca
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, escaramuca]
      interval: 5s
      retries: 12

volumes:
  data:
  postgres:
