# Settings for w2m.service: copy this to /etc/w2m/node.yaml. docs/settings.md lists them all.
http: 127.0.0.1:8080

# To meet peers on other machines, join with an invitation or make one, and then listen for them:
# listen: /ip4/0.0.0.0/tcp/4080

maxStoreBytes: 2GB
maxUploadBytesPerDay: 5GB
maxOriginBytesPerDay: 5GB
workers: 2
