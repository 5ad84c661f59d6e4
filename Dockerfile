# Cutaway for macOS, Windows and other Linux systems. docs/installing.md says how to use it.

# The tools alone. The dev container stops here, and works on your checkout.
FROM debian:12-slim AS tools
COPY tools/install-packages.sh tools/packages.txt /tmp/tools/
RUN /tmp/tools/install-packages.sh run && rm -r /tmp/tools /var/lib/apt/lists/*

FROM tools AS build
COPY . /source
RUN make -s -j4 -C /source install DESTDIR=/staged

FROM tools
COPY --from=build /staged /
# Any user may write here, so `docker run --user` works.
ENV XDG_CACHE_HOME=/tmp/cache
WORKDIR /src
ENTRYPOINT ["cutaway"]
CMD ["--help"]
