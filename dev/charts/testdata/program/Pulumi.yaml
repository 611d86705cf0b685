name: chart
description: Installs the chart that the setting "chart" names, with the component that "component" names
runtime: go
