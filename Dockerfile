FROM maven:3-eclipse-temurin-25 AS build
WORKDIR /src
COPY . .
RUN mvn -B -q -pl packaging -am -Dunchecked -Dspotless.check.skip -Dmaven.test.skip package

FROM debian:12-slim
# COPY keeps the jar's time of change, which the start-up cache depends on.
COPY --from=build /src/packaging/target/cinnabar /opt/cinnabar
RUN useradd --system --uid 999 --user-group cinnabar && install -d -o cinnabar -g cinnabar /data
ENV PATH=/opt/cinnabar/bin:$PATH
USER 999
WORKDIR /data
VOLUME /data
EXPOSE 6379
CMD ["redis-server"]
