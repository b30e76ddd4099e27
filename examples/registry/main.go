// Command registry is the smallest registry that skillvet can gate. It keeps
// skills in memory and has no accounts, so it is for reading and trying only.
package main

import (
	"flag"
	"log"
	"net/http"
	"os"
	"time"
)

func main() {
	listen := flag.String("listen", "127.0.0.1:9090", "address to listen on")
	skillvet := flag.String("skillvet", "http://127.0.0.1:8080", "address of the skillvet service")
	flag.Parse()
	token, secret := os.Getenv("SKILLVET_TOKEN"), os.Getenv("SKILLVET_WEBHOOK_SECRET")
	if token == "" || secret == "" {
		log.Fatal("set SKILLVET_TOKEN to a token that may upload, and SKILLVET_WEBHOOK_SECRET to the endpoint's secret")
	}
	r, err := newRegistry(*skillvet, token, secret)
	if err != nil {
		log.Fatal("read SKILLVET_WEBHOOK_SECRET: ", err)
	}
	log.Printf("the registry is at http://%s, and takes webhooks at %s", *listen, hookPath)
	server := &http.Server{Addr: *listen, Handler: r.routes(), ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(server.ListenAndServe())
}
