// This program makes a web server and its Cloud SQL database.
package main

import (
	"github.com/pulumi/pulumi-gcp/sdk/v8/go/gcp/compute"
	"github.com/pulumi/pulumi-gcp/sdk/v8/go/gcp/sql"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

const region = pulumi.String("europe-west1")

func main() { pulumi.Run(deploy) }

func deploy(ctx *pulumi.Context) error {
	network, err := compute.NewNetwork(ctx, "main", &compute.NetworkArgs{AutoCreateSubnetworks: pulumi.Bool(false)})
	if err != nil {
		return err
	}
	subnet, err := compute.NewSubnetwork(ctx, "main", &compute.SubnetworkArgs{
		Network: network.ID(), Region: region, IpCidrRange: pulumi.String("10.0.0.0/24"),
	})
	if err != nil {
		return err
	}
	_, err = compute.NewFirewall(ctx, "web", &compute.FirewallArgs{
		Network: network.SelfLink, SourceRanges: pulumi.StringArray{pulumi.String("0.0.0.0/0")},
		Allows: compute.FirewallAllowArray{&compute.FirewallAllowArgs{
			Protocol: pulumi.String("tcp"), Ports: pulumi.ToStringArray([]string{"80", "443"}),
		}},
	})
	if err != nil {
		return err
	}
	database, err := newDatabase(ctx, network)
	if err != nil {
		return err
	}
	address, err := compute.NewAddress(ctx, "web", &compute.AddressArgs{Region: region})
	if err != nil {
		return err
	}
	image := compute.LookupImageOutput(ctx, compute.LookupImageOutputArgs{
		Family: pulumi.String("debian-12"), Project: pulumi.String("debian-cloud"),
	})
	server, err := compute.NewInstance(ctx, "web", &compute.InstanceArgs{
		MachineType: pulumi.String("e2-small"), Zone: region + "-b",
		BootDisk: &compute.InstanceBootDiskArgs{
			InitializeParams: &compute.InstanceBootDiskInitializeParamsArgs{Image: image.SelfLink()},
		},
		NetworkInterfaces: compute.InstanceNetworkInterfaceArray{&compute.InstanceNetworkInterfaceArgs{
			Subnetwork: subnet.ID(),
			AccessConfigs: compute.InstanceNetworkInterfaceAccessConfigArray{
				&compute.InstanceNetworkInterfaceAccessConfigArgs{NatIp: address.Address},
			},
		}},
		MetadataStartupScript: pulumi.Sprintf("echo DATABASE=%s >>/etc/environment", database.PrivateIpAddress),
	})
	if err != nil {
		return err
	}
	ctx.Export("address", server.NetworkInterfaces.Index(pulumi.Int(0)).AccessConfigs().Index(pulumi.Int(0)).NatIp())
	ctx.Export("database", database.ConnectionName)
	ctx.Export("settings", database.Settings)
	return nil
}

func newDatabase(ctx *pulumi.Context, network *compute.Network) (*sql.DatabaseInstance, error) {
	instance, err := sql.NewDatabaseInstance(ctx, "main", &sql.DatabaseInstanceArgs{
		DatabaseVersion: pulumi.String("POSTGRES_16"), Region: region,
		Settings: &sql.DatabaseInstanceSettingsArgs{
			Tier:                pulumi.String("db-f1-micro"),
			IpConfiguration:     &sql.DatabaseInstanceSettingsIpConfigurationArgs{PrivateNetwork: network.ID()},
			BackupConfiguration: &sql.DatabaseInstanceSettingsBackupConfigurationArgs{Enabled: pulumi.Bool(true)},
		},
	})
	if err != nil {
		return nil, err
	}
	if _, err := sql.NewDatabase(ctx, "shop", &sql.DatabaseArgs{Instance: instance.Name}); err != nil {
		return nil, err
	}
	_, err = sql.NewUser(ctx, "shop", &sql.UserArgs{Instance: instance.Name, Password: pulumi.String("an example")})
	return instance, err
}
