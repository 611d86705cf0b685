// This program prints how long core/v1, the largest module, takes to load.
package main

import (
	"fmt"
	"log"
	"time"

	_ "github.com/lazyk8s/lazyk8s/core/v1"
	"github.com/lazyk8s/lazyk8s/kubernetes"
)

func main() {
	start := time.Now()
	if err := kubernetes.Preload("core/v1"); err != nil {
		log.Fatal(err)
	}
	fmt.Print(time.Since(start))
}
