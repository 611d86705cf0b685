// This program deploys the cases of package plantest that $PLAN_CASES names, with those in $PLAN_EDITED edited.
package main

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/lazyk8s/lazyk8s/internal/test/plantest"
)

func main() {
	seed, _ := strconv.ParseUint(os.Getenv("PLAN_SEED"), 10, 64)
	cases := slices.Concat(plantest.Previewed, plantest.Deployed, plantest.Failing, plantest.Seeded(seed))
	for _, stop := range plantest.Stops {
		cases = append(cases, stop.Case)
	}
	names := strings.Fields(os.Getenv("PLAN_CASES"))
	cases = slices.DeleteFunc(cases, func(c plantest.Case) bool { return !slices.Contains(names, c.Name) })
	pulumi.Run(plantest.Program(cases, strings.Fields(os.Getenv("PLAN_EDITED")), os.Getenv("PLAN_DIR")))
}
