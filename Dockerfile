FROM python:3.13-slim AS build
WORKDIR /src
COPY requirements.txt .
RUN python -m venv /opt/swordbreaker \
    && /opt/swordbreaker/bin/pip install --no-cache-dir -r requirements.txt
COPY pyproject.toml README.md ./
COPY bot bot
COPY migrations migrations
COPY docs/rules.md docs/rules.md
RUN /opt/swordbreaker/bin/pip install --no-cache-dir --no-deps .

FROM python:3.13-slim
RUN useradd --uid 10001 --create-home swordbreaker && install -d -o swordbreaker /data
COPY --from=build /opt/swordbreaker /opt/swordbreaker
ENV PATH=/opt/swordbreaker/bin:$PATH HEALTH_PORT=8080
USER 10001
# The default database is swordbreaker.db in the working folder.
WORKDIR /data
VOLUME /data
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import os, urllib.request as web; web.urlopen('http://127.0.0.1:' + os.environ['HEALTH_PORT'], timeout=5)"]
ENTRYPOINT ["swordbreaker"]
CMD ["run"]
