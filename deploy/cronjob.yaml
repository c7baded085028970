apiVersion: batch/v1
kind: CronJob
metadata:
  name: prune-review
  namespace: prune-review
spec:
  schedule: 0 3 * * *
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 3600
  jobTemplate:
    spec:
      # Requests are retried inside a run, and the next run finishes a failed one.
      backoffLimit: 0
      activeDeadlineSeconds: 21600
      template:
        spec:
          serviceAccountName: pruner
          restartPolicy: Never
          # Time for the requests in flight, and to put back a revision that came into use.
          terminationGracePeriodSeconds: 120
          securityContext:
            runAsNonRoot: true
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: prune-review
              image: prune-review
              workingDir: /etc/prune-review
              command: [prune-review]
              args:
                - images
                - --confirm=false
                - --summary-json
                - --trash=7d
                - --protect
                - --keep-journals=30d
                - --policy=policy/policy.yaml
                - --certificate-authority=service-ca/service-ca.crt
              env:
                - {name: HOME, value: /var/lib/prune-review}
              resources:
                requests: {cpu: 100m, memory: 256Mi}
                limits: {memory: 2Gi}
              terminationMessagePolicy: FallbackToLogsOnError
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: policy, mountPath: /etc/prune-review/policy, readOnly: true}
                - {name: service-ca, mountPath: /etc/prune-review/service-ca, readOnly: true}
                - {name: journals, mountPath: /var/lib/prune-review}
          volumes:
            - {name: policy, configMap: {name: policy}}
            - {name: service-ca, configMap: {name: service-ca}}
            - {name: journals, persistentVolumeClaim: {claimName: journals}}
