FROM python:3.11-slim AS build
WORKDIR /source
COPY requirements.txt .
RUN python -m venv /opt/opusparcus \
    && /opt/opusparcus/bin/pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN /opt/opusparcus/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim
RUN useradd --uid 1000 --create-home opusparcus \
    && install --directory --owner opusparcus --mode 700 /data
COPY --from=build /opt/opusparcus /opt/opusparcus
ENV PATH=/opt/opusparcus/bin:$PATH \
    OPUSPARCUS_DATA_DIR=/data
USER 1000
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=15s --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["opusparcus", "serve", "--host", "0.0.0.0", "--port", "8000"]
