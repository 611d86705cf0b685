# Our own descriptions of the plugin's resources, which become the comments that an editor shows on hover.
# They are keyed by module, then by type, then by field; "." describes the type. Every field needs one.

index:
  Provider:
    .: A Provider says which cluster to deploy to, and how. Pass it to a resource with pulumi.Provider. Resources without one use the stack's kubernetes settings.
    alwaysRender: With RenderYamlToDirectory, writes every object's file on each update, and not only those of changed objects.
    cluster: The cluster entry of the kubeconfig to connect to, instead of the one that the context names.
    clusterIdentifier: A name of your choice for the cluster. Once it is set, Pulumi replaces the provider and all its resources only when this name changes, whatever happens to the other settings.
    context: The kubeconfig context to use, instead of the current one.
    deleteUnreachable: When the cluster cannot be reached, drops its resources from the stack's state instead of failing. The objects themselves are not deleted.
    enableConfigMapMutable: Updates a ConfigMap in place when its data changes. By default it is replaced, which restarts the pods that refer to it by its generated name.
    enablePatchForce: Takes over fields that another manager owns, where server-side apply would report a conflict. An object's pulumi.com/patchForce annotation overrides this.
    enableSecretMutable: Updates a Secret in place when its data changes. By default it is replaced.
    enableServerSideApply: Set it to false to use client-side apply. Patch resources work only with server-side apply, which is the default.
    helmReleaseSettings: Where Helm keeps its files and its records of releases, for helm/v3 Release.
    kubeClientSettings: Rate limits and the timeout for requests to the API server.
    kubeconfig: A kubeconfig, either as its text or as the path of its file. The value is stored in the stack's state.
    namespace: The namespace for namespaced objects whose metadata names none. Without it, they go to the namespace of the kubeconfig context.
    renderYamlToDirectory: A folder to write each object to as YAML. Nothing is then sent to a cluster, and the outputs that a cluster would fill in stay empty.
    skipUpdateUnreachable: When the cluster cannot be reached, leaves its resources as they are instead of failing their updates.
    suppressDeprecationWarnings: Hides the warnings about deprecated API versions.
    suppressHelmHookWarnings: Hides the warnings about Helm hooks, which a Chart does not run.
    upsertExistingObjects: Lets a new resource take over an object that is already in the cluster, where creating it would be an error. Renaming a resource without an alias then deletes its object.
  HelmReleaseSettings:
    driver: 'Where Helm stores its records of releases: "secret", "configmap", "memory" or "sql".'
    pluginsPath: The folder that holds Helm's plugins.
    registryConfigPath: The file that holds the logins for OCI registries.
    repositoryCache: The folder in which Helm caches the indexes of chart repositories.
    repositoryConfigPath: The file that lists the repositories added with `helm repo add`.
  KubeClientSettings:
    burst: How many requests may be sent at once before Qps limits them. The provider's default is 120.
    qps: How many requests may be sent each second, on average. The provider's default is 50.
    timeout: How many seconds to wait for the answer to one request. The provider's default is 32.

helm.sh/v3:
  Release:
    .: A Release installs a chart as `helm install` does, hooks included. Helm manages the chart's objects, and Pulumi sees only this one resource.
    allowNullValues: Keeps the nulls in the chart's values, which the provider otherwise removes before it calls Helm.
    atomic: Undoes an install or upgrade that fails, like Helm's --atomic. Helm then waits for the objects even with SkipAwait.
    chart: &chart 'The chart to install: its name in a repository, an oci:// reference, a URL or a local path.'
    cleanupOnFail: Deletes the objects that a failed upgrade created, like Helm's --cleanup-on-fail.
    compat: The constructor sets this field, so leave it out.
    createNamespace: Creates Namespace first if the cluster does not have it.
    dependencyUpdate: &dependencyUpdate Downloads the charts that this chart depends on first, like `helm dependency update`.
    description: A note that `helm history` shows for this revision.
    devel: &devel Lets Helm choose a pre-release as the newest version. It has no effect when Version is set.
    disableCRDHooks: Skips all of the chart's Helm hooks during an upgrade. Despite its name, it is not limited to CRDs.
    disableOpenapiValidation: Skips checking the chart's objects against the cluster's OpenAPI schema.
    disableWebhooks: Skips all of the chart's Helm hooks during the install, like Helm's --no-hooks. It has nothing to do with admission webhooks.
    forceUpdate: Replaces changed objects instead of patching them, like Helm's --force.
    keyring: &keyring The file of public keys that Verify checks the chart's signature with.
    lint: Checks the chart with `helm lint` before an upgrade.
    manifest: Meant for the chart's objects as JSON. The provider does not support it yet.
    maxHistory: How many revisions of the release Helm keeps. With 0 it keeps them all.
    name: The name of the Helm release. Without one, Pulumi adds a random suffix to the resource's name.
    namespace: &releaseNamespace The namespace of the release, which templates see as .Release.Namespace.
    postrender: A program that reads the chart's YAML on standard input and prints what to install instead.
    recreatePods: Restarts the release's pods after an upgrade or a rollback.
    renderSubchartNotes: Includes the NOTES.txt of subcharts in the release's notes.
    replace: Reuses the name of a release that was uninstalled or has failed but is still in Helm's history. Avoid it in production.
    repositoryOpts: &repositoryOpts The repository to fetch the chart from, and how to log in to it.
    resetValues: Starts each upgrade from the chart's default values, like Helm's --reset-values.
    resourceNames: The names of the release's objects, by kind and API version. The provider fills it in.
    reuseValues: Starts each upgrade from the values of the last revision, like Helm's --reuse-values. ResetValues overrides it.
    skipAwait: &skipAwait Goes on as soon as the objects are applied, without waiting for them to become ready.
    skipCrds: &skipCrds Leaves out the CRDs in the chart's crds folder.
    status: What Helm reports about the installed release.
    takeOwnership: Adopts objects that are already in the cluster instead of failing on them, like Helm's --take-ownership.
    timeout: How many seconds Helm waits for each step, such as a hook or the objects becoming ready.
    valueYamlFiles: &valueYamlFiles Files of values, like Helm's --values. Make each with pulumi.NewFileAsset or pulumi.NewStringAsset. Values overrides them.
    values: &values Values for the chart's templates, which override its values.yaml.
    verify: &verify Refuses a chart whose signature does not match a key in Keyring.
    version: &version The version of the chart. Without one, Helm takes the newest.
    waitForJobs: Also waits for the release's Jobs to complete. It has no effect with SkipAwait.
  ReleaseStatus:
    appVersion: The version of the application, from the chart's Chart.yaml.
    chart: The name of the installed chart.
    name: The name of the Helm release.
    namespace: The namespace of the release.
    revision: The number of the current revision. It starts at 1, and each upgrade adds one.
    status: Helm's word for the state of the release, such as "deployed" or "failed".
    version: The version of the installed chart.
  RepositoryOpts: &RepositoryOpts
    caFile: The file of CA certificates to check the repository's TLS certificate with.
    certFile: The file of the TLS client certificate to log in with.
    keyFile: The file of the private key that belongs to CertFile.
    password: The password to log in to the repository with.
    repo: The URL of the chart repository.
    username: The user name to log in to the repository with.

helm.sh/v4:
  Chart:
    .: A Chart expands a Helm chart as `helm template` does, and makes each of its objects a Pulumi resource. It runs no hooks, and `helm list` does not show it.
    chart: *chart
    dependencyUpdate: *dependencyUpdate
    devel: *devel
    includeHooks: When the provider has RenderYamlToDirectory, also writes the chart's hooks, except test hooks. Otherwise it has no effect.
    keyring: *keyring
    name: The release name that templates see as .Release.Name. The default is the resource's name.
    namespace: *releaseNamespace
    plainHttp: Downloads the chart over HTTP instead of HTTPS.
    postRenderer: A program that changes the chart's YAML before it is applied.
    repositoryOpts: *repositoryOpts
    resourcePrefix: &resourcePrefix The start of each child resource's Pulumi name. The default is this resource's name. It does not change the names of objects in the cluster.
    resources: &resources The child resources, one for each object.
    skipAwait: *skipAwait
    skipCrds: *skipCrds
    valueYamlFiles: *valueYamlFiles
    values: *values
    verify: *verify
    version: *version
  PostRenderer:
    args: The arguments for Command.
    command: The program to run. It reads the chart's YAML on standard input, and prints what to apply instead.
  RepositoryOpts: *RepositoryOpts

kustomize/v2:
  Directory:
    .: A Directory builds a kustomization as `kustomize build` does, and makes each of its objects a Pulumi resource.
    directory: The folder that holds kustomization.yaml, as a local path or as the URL of a folder in a git repository.
    namespace: The namespace for namespaced objects that name none. The default is the provider's namespace.
    resourcePrefix: *resourcePrefix
    resources: *resources
    skipAwait: *skipAwait

yaml/v2:
  ConfigFile:
    .: A ConfigFile makes each object in one YAML file a Pulumi resource.
    file: The path or URL of the YAML file. It may hold several documents.
    resourcePrefix: *resourcePrefix
    resources: *resources
    skipAwait: *skipAwait
  ConfigGroup:
    .: A ConfigGroup makes each object in some YAML files, YAML text and Go values a Pulumi resource.
    files: The YAML files, as paths, glob patterns or URLs.
    objs: Objects written in Go, each a map with apiVersion, kind and metadata.
    resourcePrefix: *resourcePrefix
    resources: *resources
    skipAwait: *skipAwait
    yaml: YAML text. It may hold several documents.
