package spec

// Credentials are the environment variables by which packrat is given secrets.
var Credentials = []string{
	"PACKRAT_TOKEN", "PACKRAT_REMOTE_TOKEN", "PACKRAT_REMOTE_USER", "PACKRAT_REMOTE_PASSWORD",
	"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN",
}
