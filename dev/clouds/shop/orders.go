package main

import (
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/apigatewayv2"
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/cloudwatch"
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/iam"
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/kinesis"
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/lambda"
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/sfn"
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/sns"
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/sqs"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func newRole(ctx *pulumi.Context, service string) *iam.Role {
	return must(iam.NewRole(ctx, service, &iam.RoleArgs{AssumeRolePolicy: pulumi.JSONMarshal(map[string]any{
		"Version": "2012-10-17",
		"Statement": []any{map[string]any{
			"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": map[string]any{"Service": service + ".amazonaws.com"},
		}},
	})}))
}

func newOrders(ctx *pulumi.Context, data data) {
	queue := must(sqs.NewQueue(ctx, "orders", &sqs.QueueArgs{KmsMasterKeyId: data.key.ID()}))
	topic := must(sns.NewTopic(ctx, "alerts", nil))
	must(kinesis.NewStream(ctx, "clicks", &kinesis.StreamArgs{ShardCount: pulumi.Int(1)}))
	function := must(lambda.NewFunction(ctx, "order", &lambda.FunctionArgs{
		Role: newRole(ctx, "lambda").Arn, Runtime: lambda.RuntimePython3d12, Handler: pulumi.String("order.handle"),
		Code:        pulumi.NewAssetArchive(map[string]any{"order.py": pulumi.NewStringAsset("def handle(event, context): pass\n")}),
		Environment: &lambda.FunctionEnvironmentArgs{Variables: pulumi.StringMap{"CARTS": data.carts.Name}},
	}))
	must(lambda.NewEventSourceMapping(ctx, "orders", &lambda.EventSourceMappingArgs{EventSourceArn: queue.Arn, FunctionName: function.Arn}))
	must(sfn.NewStateMachine(ctx, "checkout", &sfn.StateMachineArgs{
		RoleArn:    newRole(ctx, "states").Arn,
		Definition: pulumi.Sprintf(`{"StartAt": "Order", "States": {"Order": {"Type": "Task", "Resource": %q, "End": true}}}`, function.Arn),
	}))
	api := must(apigatewayv2.NewApi(ctx, "orders", &apigatewayv2.ApiArgs{ProtocolType: pulumi.String("HTTP"), Target: function.Arn}))
	must(cloudwatch.NewMetricAlarm(ctx, "backlog", &cloudwatch.MetricAlarmArgs{
		Namespace: pulumi.String("AWS/SQS"), MetricName: pulumi.String("ApproximateAgeOfOldestMessage"),
		ComparisonOperator: pulumi.String("GreaterThanThreshold"), Threshold: pulumi.Float64(300), EvaluationPeriods: pulumi.Int(1),
		Dimensions: pulumi.StringMap{"QueueName": queue.Name}, AlarmActions: pulumi.Array{topic.Arn},
	}))
	ctx.Export("api", api.ApiEndpoint)
}
