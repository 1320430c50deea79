ARG VERSION=3.12

FROM --platform=linux/amd64 python:${VERSION} AS build-env
ENV HOME=/app \
    LANG=C
RUN <<EOF
FROM x AS fake
EOF

# a NOTE
from scratch as final
COPY --from=build-env /app HIT
