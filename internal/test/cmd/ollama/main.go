// Command ollama runs the testbed's Ollama, with the models named as arguments,
// until it is interrupted. It prints the value for OLLAMA_HOST when it is ready.
//
//	go run ./internal/test/cmd/ollama -port 11500 smollm2-hf:1.7b
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"

	"pointbot/internal/test/testbed"
)

func main() {
	log.SetFlags(0)
	port := flag.Int("port", 0, "the port on loopback; 0 is any free one")
	flag.Parse()
	if err := serve(*port, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func serve(port int, models []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ollama, err := testbed.StartOllama(ctx, port)
	if err != nil {
		return err
	}
	defer ollama.Close()
	for _, model := range models {
		if err := ollama.Get(ctx, model); err != nil {
			return err
		}
	}
	fmt.Println(ollama.URL)
	<-ctx.Done()
	return nil
}
