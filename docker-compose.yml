# `docker compose up` prints a link for creating the first admin. See docs/hosting.md.
name: opusparcus

services:
  app:
    build: .
    restart: unless-stopped
    init: true
    # This machine only. To open it to others, put HTTPS in front and set the two values in .env.
    ports:
      - "127.0.0.1:8000:8000"
    environment:
      OPUSPARCUS_URL: ${OPUSPARCUS_URL:-}
      OPUSPARCUS_PROXY_COUNT: ${OPUSPARCUS_PROXY_COUNT:-0}
      OPUSPARCUS_SECRET_KEY: ${OPUSPARCUS_SECRET_KEY:-}
      DATABASE_URL: postgres://opusparcus@db/opusparcus
      PGPASSFILE: /password/pgpass
    volumes:
      - data:/data
      - password:/password:ro
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      db:
        condition: service_healthy

  db:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: opusparcus
      POSTGRES_PASSWORD_FILE: /password/plain
    # The first start makes up a password, and leaves it where only the app's user can read it.
    entrypoint:
      - sh
      - -ec
      - |
        if [ ! -s /password/plain ]; then
          (umask 077; od -An -N24 -tx1 /dev/urandom | tr -d ' \n' > /password/plain)
        fi
        (umask 077; echo "*:*:*:opusparcus:$$(cat /password/plain)" > /password/pgpass)
        chown 1000 /password/pgpass
        exec docker-entrypoint.sh postgres
    volumes:
      - database:/var/lib/postgresql/data
      - password:/password
    healthcheck:
      # Over TCP, which stays closed while the database is first being made.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, opusparcus]
      interval: 5s
      timeout: 5s
      retries: 24

volumes:
  data:
  database:
  password:
