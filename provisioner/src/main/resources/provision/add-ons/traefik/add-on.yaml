variable: traefik_enabled
releases: [gateway-api, traefik]
namespace: traefik
values: traefik_values
ports:
  - {tcp: 80, for: Traefik's HTTP, public: true}
  - {tcp: 443, for: Traefik's HTTPS, public: true}
proof:
  what: Traefik to route a request by its host name
  failure: Traefik does not route a request by its host name
  fix: read `kubectl -n traefik logs daemonset/traefik`, and look at traefik_values
