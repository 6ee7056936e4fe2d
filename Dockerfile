FROM python:3.12-slim AS build
WORKDIR /source
COPY requirements requirements
RUN pip install --no-cache-dir --require-hashes -r requirements/build.txt \
    && python -m venv --without-pip /opt/escaramuca \
    && pip --python /opt/escaramuca install --no-cache-dir --require-hashes -r requirements/run.txt
COPY pyproject.toml README.md ./
COPY bot bot
COPY rules rules
COPY migrations migrations
RUN pip wheel --no-deps --no-build-isolation -w /wheel . \
    && pip --python /opt/escaramuca install --no-deps /wheel/*.whl

FROM python:3.12-slim
RUN useradd --uid 10001 --no-create-home escaramuca && install -d -o escaramuca /data
COPY --from=build /opt/escaramuca /opt/escaramuca
ENV PATH=/opt/escaramuca/bin:$PATH PYTHONUNBUFFERED=1
USER escaramuca
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=60s --timeout=20s --start-period=60s CMD ["escaramuca", "saude"]
ENTRYPOINT ["escaramuca"]
CMD ["bot"]
