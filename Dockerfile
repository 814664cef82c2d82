FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
COPY action action
# No dependency needs its install script, and the project's own needs the source.
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY scripts scripts
COPY src src
RUN npm run build

FROM node:24-slim AS dependencies
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
COPY action action
RUN npm ci --omit=dev --workspaces=false --ignore-scripts

FROM node:24-slim
WORKDIR /app
ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000 WHEELWATCH_DATA_DIR=/data
COPY --from=dependencies /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY package.json app.yml LICENSE ./
RUN mkdir /data && chown node:node /data
# The image's `node` user, by number so that Kubernetes can tell that it is not root.
USER 1000:1000
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.WHEELWATCH_WORKER_PORT || process.env.PORT}/healthz`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
# Node is started directly, since a shell or npm in between would keep SIGTERM from it.
ENTRYPOINT ["node", "dist/cli/main.js"]
CMD ["serve"]
