package main

import (
	"cmp"
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"

	"github.com/argmine/argmine/cluster/internal/job"
	"github.com/argmine/argmine/cluster/internal/store"
)

const locationHelp = `INPUT and OUTPUT are s3://BUCKET/PREFIX, or folders that every worker has at the
same path. For a server other than AWS, add ?endpoint=URL&use_path_style=true.`

// serverFlags are named as in Temporal's own command, and override its environment and profile.
type serverFlags struct {
	profile, address, namespace, apiKey string
	useTLS                              bool
	tls                                 envconfig.ClientConfigTLS
}

func (f *serverFlags) register(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&f.address, "address", "", "Temporal's `host:port` (default: $TEMPORAL_ADDRESS, or "+client.DefaultHostPort+")")
	flags.StringVar(&f.namespace, "namespace", "", "Temporal's `namespace` (default: $TEMPORAL_NAMESPACE, or default)")
	flags.StringVar(&f.profile, "profile", "", "use this `profile` of temporal.toml (default: $TEMPORAL_PROFILE)")
	flags.StringVar(&f.apiKey, "api-key", "", "Temporal's API `key`; $TEMPORAL_API_KEY keeps it from other users' eyes")
	flags.BoolVar(&f.useTLS, "tls", false, "use TLS, as an API key and the other TLS flags imply (default: $TEMPORAL_TLS)")
	flags.StringVar(&f.tls.ClientCertPath, "tls-cert-path", "", "present the certificate in this `file`")
	flags.StringVar(&f.tls.ClientKeyPath, "tls-key-path", "", "the `file` with that certificate's key")
	flags.StringVar(&f.tls.ServerCACertPath, "tls-ca-path", "", "trust the authority in this `file`")
	flags.StringVar(&f.tls.ServerName, "tls-server-name", "", "expect this `name` in the server's certificate")
}

func (f *serverFlags) options(cmd *cobra.Command) (client.Options, error) {
	p, err := envconfig.LoadClientConfigProfile(envconfig.LoadClientConfigProfileOptions{ConfigFileProfile: f.profile})
	if err != nil {
		return client.Options{}, err
	}
	p.Address = cmp.Or(f.address, p.Address, client.DefaultHostPort)
	p.Namespace, p.APIKey = cmp.Or(f.namespace, p.Namespace), cmp.Or(f.apiKey, p.APIKey)
	if given := cmd.Flags().Changed("tls"); given || f.tls.ClientCertPath+f.tls.ClientKeyPath+f.tls.ServerCACertPath+f.tls.ServerName != "" {
		p.TLS = cmp.Or(p.TLS, new(envconfig.ClientConfigTLS))
		p.TLS.Disabled = given && !f.useTLS
		p.TLS.ClientCertPath = cmp.Or(f.tls.ClientCertPath, p.TLS.ClientCertPath)
		p.TLS.ClientKeyPath = cmp.Or(f.tls.ClientKeyPath, p.TLS.ClientKeyPath)
		p.TLS.ServerCACertPath = cmp.Or(f.tls.ServerCACertPath, p.TLS.ServerCACertPath)
		p.TLS.ServerName = cmp.Or(f.tls.ServerName, p.TLS.ServerName)
	}
	options, err := p.ToClientOptions(envconfig.ToClientOptionsRequest{})
	options.Logger = log.NewStructuredLogger(slog.New(slog.DiscardHandler))
	return options, err
}

// dial connects at once. The SDK's own messages go to sdkLog, which may be nil.
func (f *serverFlags) dial(cmd *cobra.Command, sdkLog *slog.Logger) (client.Client, error) {
	options, err := f.options(cmd)
	if err != nil {
		return nil, err
	}
	if sdkLog != nil {
		options.Logger = log.NewStructuredLogger(sdkLog)
	}
	c, err := client.DialContext(cmd.Context(), options)
	if err != nil {
		return nil, fmt.Errorf("cannot use Temporal at %s (%w): start it, or check --address and the TLS settings", options.HostPort, err)
	}
	return c, nil
}

// withJob calls use with the job at the location that a user typed.
func withJob(cmd *cobra.Command, output string, use func(*job.Job) error) error {
	location, err := store.Parse(output)
	if err != nil {
		return usageError{err}
	}
	j, err := job.Open(cmd.Context(), location)
	if err != nil {
		return err
	}
	defer j.Close()
	return use(j)
}

// takes requires the named arguments.
func takes(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < len(names) {
			return fmt.Errorf("%s is missing", names[len(args)])
		}
		return cobra.ExactArgs(len(names))(cmd, args)
	}
}
