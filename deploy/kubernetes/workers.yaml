# Workers for a NATS server that you run. docs/cluster.md says how to use this.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: trashgym-worker
spec:
  replicas: 4
  selector:
    matchLabels: {app: trashgym-worker}
  template:
    metadata:
      labels: {app: trashgym-worker}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # a service named trashgym-nats would set TRASHGYM_NATS_* variables
      securityContext:
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: trashgym:local # the image of the Dockerfile, wherever you have pushed it
          args: [worker, --threads=2, --log-format=json]
          env:
            - {name: TRASHGYM_NATS, value: "nats://nats:4222"}
            - name: TRASHGYM_NATS_TOKEN
              valueFrom:
                secretKeyRef: {name: trashgym-nats, key: token, optional: true}
          resources:
            requests: {cpu: "2", memory: 1Gi}
            limits: {memory: 2Gi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
      volumes:
        - {name: scratch, emptyDir: {}}
