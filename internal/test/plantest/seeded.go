package plantest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

const (
	template  = "template: {metadata: {labels: {app: <one|two>}}, spec: {containers: [{name: c, image: <i|j>, resources: {limits: {cpu: <1|1000m>}}}]}}"
	selection = "selector: {matchLabels: {app: <one|two>}}, " + template
	once      = "template: {spec: {restartPolicy: Never, containers: [{name: c, image: <i|j>}]}}"
	rules     = "rules: [{apiGroups: [''], resources: [pods], verbs: [<get|list>]}]"
	binding   = "roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: <view|edit>}, subjects: [{kind: ServiceAccount, name: <x|z>, namespace: default}]"
)

// samples holds an object of each kind. It is valid with either side of each choice, and equal choices go together.
var samples = [][2]string{
	{configMap, "data: {k: <old|new>}, binaryData: {b: <YQ==|Yg==>}, immutable: <false|true>"},
	{secret, "type: <Opaque|example.com/other>, stringData: {k: <old|new>}"},
	{account, "automountServiceAccountToken: <true|false>"},
	{"v1 Service", "spec: {clusterIP: None, ports: [{port: <80|81>}], selector: {app: <one|two>}}"},
	{"v1 Service", "spec: {<clusterIP: None|type: ClusterIP>, ports: [{port: <80|81>}]}"},
	{claim, "spec: {accessModes: [<ReadWriteOnce|ReadWriteMany>], storageClassName: <slow|fast>, volumeMode: <Filesystem|Block>, resources: {requests: {storage: <1Gi|1024Mi>}}}"},
	{"v1 PersistentVolume", "spec: {accessModes: [<ReadWriteOnce|ReadWriteMany>], capacity: {storage: <1Gi|2Gi>}, nfs: {server: s, path: </a|/b>}, volumeMode: <Filesystem|Block>}"},
	{"v1 Pod", "spec: {containers: [{name: <c|d>, image: <i|j>}], hostname: <h|g>, tolerations: [{key: <k|l>, operator: Exists}]}"},
	{"v1 ResourceQuota", "spec: {hard: {pods: <1k|'1000'>}, scopes: [<Terminating|BestEffort>]}"},
	{"v1 LimitRange", "spec: {limits: [{type: PersistentVolumeClaim, max: {storage: <1Ti|1024Gi>}, min: {storage: <1Mi|2Mi>}}]}"},
	{"v1 ReplicationController", "spec: {replicas: <1|2>, selector: {app: <one|two>}, " + template + "}"},
	{deployment, "spec: {replicas: <1|2>, " + selection + "}"},
	{"apps/v1 DaemonSet", "spec: {minReadySeconds: <1|2>, " + selection + "}"},
	{"apps/v1 ReplicaSet", "spec: {replicas: <1|2>, " + selection + "}"},
	{"apps/v1 StatefulSet", "spec: {serviceName: <s|t>, replicas: <1|2>, podManagementPolicy: <Parallel|OrderedReady>, " + selection + "}"},
	{"apps/v1 StatefulSet", "spec: {serviceName: s, revisionHistoryLimit: <3|4>, " + selection +
		", volumeClaimTemplates: [{metadata: {name: v}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: <1Gi|2Gi>}}}}]}"},
	{job, "spec: {completions: <2|3>, parallelism: <1|2>, backoffLimit: <4|5>, completionMode: <NonIndexed|Indexed>, " + once + "}"},
	{"batch/v1 CronJob", "spec: {schedule: <'@daily'|'@hourly'>, jobTemplate: {spec: {" + once + "}}}"},
	{"policy/v1 PodDisruptionBudget", "spec: {minAvailable: <1|2>, selector: {matchLabels: {app: <one|two>}}}"},
	{"rbac.authorization.k8s.io/v1 Role", rules},
	{"rbac.authorization.k8s.io/v1 ClusterRole", rules},
	{"rbac.authorization.k8s.io/v1 RoleBinding", binding},
	{"rbac.authorization.k8s.io/v1 ClusterRoleBinding", binding},
	{"storage.k8s.io/v1 StorageClass", "provisioner: <a.io/x|b.io/x>, parameters: {k: <old|new>}, reclaimPolicy: <Delete|Retain>, allowVolumeExpansion: <true|false>"},
	{"scheduling.k8s.io/v1 PriorityClass", "value: <1|2>, description: <old|new>"},
	{"networking.k8s.io/v1 NetworkPolicy", "spec: {podSelector: {matchLabels: {app: <one|two>}}, policyTypes: [<Ingress|Egress>]}"},
	{"networking.k8s.io/v1 Ingress", "spec: {defaultBackend: {service: {name: <s|t>, port: {number: <80|81>}}}}"},
	{"networking.k8s.io/v1 IngressClass", "spec: {controller: <a.io/x|b.io/x>}"},
	{"node.k8s.io/v1 RuntimeClass", "handler: <h|g>, overhead: {podFixed: {cpu: <100m|'0.1'>}}"},
	{"autoscaling/v2 HorizontalPodAutoscaler", "spec: {maxReplicas: <2|3>, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: <s|t>}, " +
		"metrics: [{type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: <1Gi|1024Mi>}}}]}"},
}

// Seeded returns random edits, with no [Case.Want]: for each sample, one of each single choice and one of several.
func Seeded(seed uint64) (cases []Case) {
	random := rand.New(rand.NewPCG(seed, 0))
	for _, sample := range samples {
		choices := slices.Compact(slices.Sorted(slices.Values(choice.FindAllString(sample[1], -1))))
		for i := range len(choices) + 1 {
			fields := sample[1]
			for j, text := range choices {
				sides := choice.FindStringSubmatch(text)[1:]
				random.Shuffle(2, func(a, b int) { sides[a], sides[b] = sides[b], sides[a] })
				if j == i || i == len(choices) && random.IntN(2) == 0 {
					sides[0] = "<" + sides[0] + "|" + sides[1] + ">"
				}
				fields = strings.ReplaceAll(fields, text, sides[0])
			}
			metadata := []string{namedA, relabelled, "metadata: {}"}[random.IntN(3)]
			cases = append(cases, Case{Name: fmt.Sprint("s", len(cases)), Heavy: true, Program: one(sample[0], metadata+", "+fields)})
		}
	}
	return cases
}
