# One image for every process. torch brings its own CUDA libraries, so it serves the GPU worker too.
FROM python:3.15-slim-trixie

ENV PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore PIP_DISABLE_PIP_VERSION_CHECK=1

# Most of the size, so it gets a layer that a change of the code leaves alone.
COPY requirements.txt /tmp/
RUN pip install --constraint /tmp/requirements.txt torch
RUN --mount=target=/source pip install --constraint /tmp/requirements.txt /source

RUN useradd --uid 1000 --create-home teachset && install -d -o teachset -g teachset -m 700 /data
USER teachset
WORKDIR /data
ENV TEACHSET_HOME=/data HF_HOME=/data/huggingface PYTHONUNBUFFERED=1

EXPOSE 8000
CMD ["teachset", "web", "--host=0.0.0.0"]
