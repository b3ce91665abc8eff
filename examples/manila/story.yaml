# A Manila with one back end, and the four things that it needs beside it. The password is not a real one.
apiVersion: v1
kind: Namespace
metadata:
  name: openstack
---
apiVersion: v1
kind: Secret
metadata:
  name: passwords
  namespace: openstack
stringData:
  ManilaPassword: example-password
---
# On a real cluster, the MariaDB operator makes this Service for the Galera named "galera".
apiVersion: v1
kind: Service
metadata:
  name: galera
  namespace: openstack
  labels: { app: mariadb, cr: mariadb-galera }
spec:
  clusterIP: None
  ports: [{ name: mysql, port: 3306 }]
---
apiVersion: memcached.openstack.org/v1beta1
kind: Memcached
metadata:
  name: memcached
  namespace: openstack
spec:
  containerImage: registry.example/memcached:1
---
apiVersion: keystone.openstack.org/v1beta1
kind: KeystoneAPI
metadata:
  name: keystone
  namespace: openstack
spec:
  containerImage: registry.example/keystone:1
  databaseInstance: galera
  secret: passwords
---
apiVersion: manila.openstack.org/v1beta1
kind: Manila
metadata:
  name: manila
  namespace: openstack
spec:
  secret: passwords
  databaseInstance: galera
  manilaShares:
    nfs:
      customServiceConfig: |
        [DEFAULT]
        enabled_share_backends = nfs
        [nfs]
        share_backend_name = nfs
        share_driver = manila.share.drivers.lvm.LVMShareDriver
        driver_handles_share_servers = false
