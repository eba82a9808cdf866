FROM debian:12

# A lab needs the first line. The rest is for the course, its lessons and debugging.
RUN apt-get update && apt-get install --yes --no-install-recommends \
        g++ make cmake \
        doctest-dev libcli11-dev libtoml11-dev nlohmann-json3-dev libminizip-dev zlib1g-dev libcsv-dev \
        libssl-dev liburing-dev openssl ca-certificates git gdb strace less procps netcat-openbsd curl \
        redis-tools clangd bubblewrap memcached microsocks \
    && rm -rf /var/lib/apt/lists/*

RUN useradd --create-home --shell /bin/bash learner
