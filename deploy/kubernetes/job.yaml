# NOT RUN: this Job has never been given to a cluster.
# It burns one whole node. Set the image and the number of GPUs, and make a Job for each node:
#
#     for node in gpu-1 gpu-2; do sed "s/NODE_NAME/$node/" job.yaml | kubectl create -f -; done
#
# One Job with many pods could pass without the sick node, by burning a healthy one twice.
apiVersion: batch/v1
kind: Job
metadata:
  generateName: anywarp-burn-
  labels:
    app: anywarp-burn
  annotations:
    node: "NODE_NAME"
spec:
  # A second try could hide a fault that comes and goes.
  backoffLimit: 0
  # On a node that has lost a GPU the pod is never scheduled, which fails the Job too.
  activeDeadlineSeconds: 1800
  template:
    metadata:
      labels:
        app: anywarp-burn
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchFields:
                  - key: metadata.name
                    operator: In
                    values: ["NODE_NAME"]
      tolerations:
        - key: nvidia.com/gpu
          operator: Exists
          effect: NoSchedule
      containers:
        - name: burn
          image: anywarp # built from the Dockerfile beside this folder
          imagePullPolicy: IfNotPresent
          args: ["15m", "--expect-gpus", "8", "--json"]
          resources:
            limits:
              nvidia.com/gpu: 8
          securityContext:
            runAsNonRoot: true
            runAsUser: 65534
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: ["ALL"]
          volumeMounts:
            - name: scratch
              mountPath: /tmp
      volumes:
        - name: scratch
          emptyDir: {}
