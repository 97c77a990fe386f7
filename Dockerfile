FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --profile dist --locked --bin mam

FROM debian:bookworm-slim
# Git is for `mam sync`, and the certificates for it and for providers.
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates git openssh-client \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 1000 --create-home mam \
 && install -d -o mam -g mam /vault
COPY --from=build /source/target/dist/mam /usr/local/bin/mam
USER 1000
WORKDIR /home/mam
ENV HOME=/home/mam AGENT_MEMORY_VAULT=/vault
VOLUME ["/vault", "/home/mam"]
EXPOSE 4737
ENTRYPOINT ["mam"]
CMD ["serve", "--listen", "0.0.0.0", "--allow-host", "localhost"]
