# Qualifies a corpus on eight pods. It needs an image with Counterfoil, git and the tasks' own tools, and a
# ReadWriteMany volume that holds corpus/ and the tasks' repositories. Afterwards, with that volume at /data:
#
#   counterfoil corpus merge --root /data/corpus --out /data/corpus/qualifications /data/shards
apiVersion: batch/v1
kind: Job
metadata:
  name: qualify
spec:
  completionMode: Indexed
  completions: 8 # Keep this equal to the number in --shard.
  parallelism: 8
  backoffLimitPerIndex: 2
  podFailurePolicy:
    rules:
      # A verdict is no reason to try again. An eviction is, and --resume then skips what was finished.
      - action: FailIndex
        onExitCodes: { operator: In, values: [1, 2] }
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: qualify
          image: registry.example.com/counterfoil:0.1.0
          command: [sh, -c]
          args:
            - >-
              exec counterfoil qualify --root /data/corpus --all --shard auto/8 --resume --jobs 2
              --out "/data/shards/$JOB_COMPLETION_INDEX/latest"
              --receipts "/data/shards/$JOB_COMPLETION_INDEX/ledger"
          resources:
            requests: { cpu: "2", memory: 2Gi }
          volumeMounts:
            - { name: data, mountPath: /data }
      volumes:
        - name: data
          persistentVolumeClaim: { claimName: counterfoil-corpus }
