package bucket

import (
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

const amazon = "https://s3.amazonaws.com"

// Options say where a bucket is, and how to log in.
type Options struct {
	Name, Prefix string
	// Endpoint is a URL, or empty for Amazon's. Region is asked of the server if it is empty.
	Endpoint, Region string
	// VirtualHosted puts the bucket's name in the host's, and not in the path.
	VirtualHosted bool
	// CA holds more certificates to trust, as PEM.
	CA []byte
	// With no AccessKey, the credentials are found as AWS's own tools find them.
	AccessKey, SecretKey string
}

// FromURL reads s3://bucket/prefix, and takes the rest from the variables that AWS's own tools read.
func FromURL(address string) (options Options, err error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || strings.ContainsAny(address, "@?#") {
		// The address is not repeated, since it may hold a key.
		return options, errors.New("write a bucket as s3://BUCKET or s3://BUCKET/PREFIX\n" +
			"credentials go in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and another server in AWS_ENDPOINT_URL")
	}
	options = Options{
		Name: parsed.Host, Prefix: strings.Trim(parsed.Path, "/"),
		Endpoint: cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL")),
		Region:   cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")),
	}
	if path := os.Getenv("AWS_CA_BUNDLE"); path != "" {
		if options.CA, err = os.ReadFile(path); err != nil {
			return options, fmt.Errorf("cannot read AWS_CA_BUNDLE: %w", err)
		}
	}
	return options, nil
}

// Open sends no request.
func Open(options Options) (*Bucket, error) {
	endpoint, err := url.Parse(cmp.Or(options.Endpoint, amazon))
	if err != nil || endpoint.User != nil || strings.Trim(endpoint.Path, "/") != "" || endpoint.Scheme != "https" && endpoint.Scheme != "http" {
		return nil, errors.New("write the S3 endpoint as https://HOST or https://HOST:PORT, with no credentials and no path")
	}
	secure := endpoint.Scheme == "https"
	transport, err := minio.DefaultTransport(secure)
	if err != nil {
		return nil, err
	}
	if secure && len(options.CA) > 0 {
		if transport.TLSClientConfig.RootCAs, err = trusting(options.CA); err != nil {
			return nil, err
		}
	}
	settings := &minio.Options{Creds: options.credentials(), Secure: secure, Region: options.Region, Transport: transport}
	if options.VirtualHosted {
		settings.BucketLookup = minio.BucketLookupDNS
	}
	client, err := minio.New(endpoint.Host, settings)
	if err != nil {
		return nil, fmt.Errorf("cannot use the S3 endpoint %s: %w", endpoint.Host, err)
	}
	return &Bucket{client: client, name: options.Name, prefix: options.Prefix}, nil
}

func (o Options) credentials() *credentials.Credentials {
	if o.AccessKey != "" {
		return credentials.NewStaticV4(o.AccessKey, o.SecretKey, "")
	}
	providers := []credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}}
	// The role of a pod or a machine means nothing to another server than Amazon's.
	if o.Endpoint == "" && !strings.EqualFold(os.Getenv("AWS_EC2_METADATA_DISABLED"), "true") {
		providers = append(providers, &credentials.IAM{})
	}
	return credentials.NewChainCredentials(providers)
}

func trusting(bundle []byte) (*x509.CertPool, error) {
	roots, err := x509.SystemCertPool()
	if err == nil && !roots.AppendCertsFromPEM(bundle) {
		err = errors.New("the CA bundle for the S3 endpoint holds no PEM certificate")
	}
	return roots, err
}
