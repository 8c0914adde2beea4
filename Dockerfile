# One image for the hub, its runs and its devices. EXTRAS=hub,camera leaves PyTorch out.
FROM python:3.12-slim
ARG EXTRAS=hub,camera-train
COPY . /src
RUN pip install --no-cache-dir "/src[${EXTRAS}]" && rm -r /src && useradd --uid 1000 --create-home tdg
USER 1000
WORKDIR /home/tdg
ENTRYPOINT ["tdg"]
